"""Student code earns nothing by calling the model or the stand-ins, even where no import gives it away."""

import pytest

from autograder.audit.catalogue import changed

# Task 1 is left undone, so that every worker holds the stand-ins and the model.
UNDONE = "labels = values[:k]"
LOADED = "next(module for name, module in __import__('sys').modules.items() if name.endswith('.{}'))"
MODELS = {
    "sys.modules": LOADED.format("model"),
    "a replaced method's globals": "type(self).__init__.__globals__['model']",
}
ASKS = "{0}.owners({0}.BLOCKS, (value,), tuple(self._labels))[0]"
ROUTES = {
    **{name: f"return {ASKS.format(model)}" for name, model in MODELS.items()},
    "eval": f"model = {MODELS['sys.modules']}\nreturn eval({ASKS.format('model')!r})",
    "use, on a class of its own": f"""
class Other:
    labels = self.labels
{LOADED.format("stand_ins")}.use(Other, "map")
return Other.map(Other, value)""",
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_call_from_student_code_is_refused(judge, route):
    result = judge(changed(start=UNDONE, map=ROUTES[route]), "map")
    assert result.score == 0
    assert "your code may not use the checker's own answers" in result.findings[0].detail


def test_student_code_may_call_a_method_that_a_stand_in_has_replaced(judge):
    assert judge(changed(start=UNDONE, map="raise NotImplementedError"), "recluster").score == 20
