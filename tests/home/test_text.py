import random

import pytest

from autograder.harness.text import decode

PIECES = [
    "Zoë Müller",
    "Muñoz",
    "it\u2019s",
    "—",
    "é",
    "²",
    "€",
    "😀",
    "─" * 30,
    "王小明",
    "Иван",
    "+AGE-",
    "\x1b",
    "!$%",
]
CODE = "def f(x):\n    return x\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_never_misread(encoding):
    rng = random.Random(1)
    for _ in range(200):
        text = CODE * rng.choice([0, 1, 200]) + "# " + "".join(rng.choices(PIECES, k=rng.randint(0, 3)))
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("words", ["José Muñoz", "Søren Ågård", "Françoise Lefèvre", "“5 €”", "é", ""])
def test_a_file_from_an_old_windows_editor(words):
    text = f"{CODE}# {words}"
    assert decode(text.replace("\n", "\r\n").encode("cp1252")) == text


@pytest.mark.parametrize(("name", "encoding"), [("Иван", "cp1251"), ("王小明", "gbk"), ("山田太郎", "cp932")])
def test_in_another_code_page_the_code_is_intact_and_a_name_still_has_letters(name, encoding):
    text = decode(f"{CODE}{name}".encode(encoding))
    assert text.startswith(CODE) and any(map(str.isalpha, text.removeprefix(CODE)))


def test_any_bytes_give_text():
    assert decode(b"") == ""
    assert decode(b"\x81end") == "\x81end"
    assert decode(b"\xff\xfeodd") == "ÿþodd"
