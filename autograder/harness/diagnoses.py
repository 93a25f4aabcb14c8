"""The causes of failure that any lab can meet."""

from dataclasses import replace

from autograder.harness.failure import Diagnosis
from autograder.harness.result import Flag

BELOW_HALF = Flag("a written task is below half", "It may deserve more. Read it, and set its points in marking.html.")
NO_STAND_IN = Flag("no stand-in fits", "A mistake in one task may have cost points in another. Read the code.")
_HOME_ONLY = Flag("runs only at home", "It needs something that the grader lacks or forbids. It may be right.")

GRADER_FAULT = Diagnosis(
    "grader-fault",
    "The grader failed",
    "The grader failed here, not you. This is not a mark: please tell your instructor.",
    Flag("grader fault", "The grader failed, so there is no score. Grade it again."),
)
NOT_WRITTEN = Diagnosis("not-written", "Not written yet")
PLACEHOLDER_LEFT = Diagnosis(
    "placeholder-left", "The placeholder is still there", "The placeholder stops your code here. Delete that line."
)
MISSING_FILE = Diagnosis("missing-file", "A file is missing", "Hand in the zip that `python check.py --zip` writes.")

# Found by reading the file.
SYNTAX_ERROR = Diagnosis(
    "syntax-error",
    "A syntax error",
    "Python cannot read this. Look at this line and at those next to it.",
)
MIXED_TABS = replace(SYNTAX_ERROR, hint="Tabs and spaces look alike, but must not be mixed. Indent with spaces only.")
TOO_NEW = Diagnosis("too-new", "Needs a newer Python than the grader's", "Write it another way.", _HOME_ONLY)
CHANGED_HEADER = Diagnosis(
    "changed-header",
    "A changed header",
    "Other code relies on the given names, their order and their defaults. Put them back.",
)
MISSING_DEFINITION = Diagnosis(
    "missing-definition",
    "A class or function is renamed or missing",
    "The checks look for it under its given name, with its given indentation.",
    Flag("a definition is missing", "It may be there under another name. Read the code, and give any credit."),
)
NOT_A_PROPERTY = Diagnosis(
    "not-a-property",
    "A property became a method",
    "It is read without brackets. Which line above its header makes that work?",
)
BORROWED = Diagnosis(
    "borrowed-code",
    "Uses the checker's code",
    "The checker's own code earns nothing. Write this task yourself.",
    Flag("uses the checker's code", "The tasks that call it or copy it earned nothing. Ask how it got there."),
)
WORK_AT_IMPORT = Diagnosis(
    "work-at-import",
    "Code outside the functions fails or takes long",
    'Code outside your functions runs at every import. Put it under `if __name__ == "__main__":`.',
)

# Found by running it.
UNDEFINED_NAME = Diagnosis(
    "undefined-name",
    "An undefined name",
    "Nothing has just that name here, and capitals count. A function knows only its parameters, its own variables, "
    "and what the file defines or imports.",
)
UNSET_VARIABLE = Diagnosis(
    "unset-variable",
    "A variable is read before it is set",
    "No line that gives this variable a value has run yet.",
)
NO_SUCH_ATTRIBUTE = Diagnosis(
    "no-such-attribute",
    "An attribute that does not exist",
    "The object has no attribute of that name. Check its spelling, underscore and all, and that it is set first.",
)
MISSING_SLOT = Diagnosis(
    "missing-slot",
    "An attribute missing from __slots__",
    "This class can have only the attributes that __slots__ lists. Is the name misspelt, or new?",
)
READ_ONLY = Diagnosis(
    "read-only",
    "Changes a property",
    "A property is a read-only view. To change the object, change what it stores: see __slots__.",
)
NOT_CALLABLE = Diagnosis(
    "not-callable",
    "Calls something that is not a function",
    "Round brackets call a function, but what stands before them on this line is not one. What does it hold?",
)
IMPORT_NOT_ALLOWED = Diagnosis(
    "import-not-allowed",
    "An import that is not allowed",
    "Use only the standard library and the packages that the handout lists.",
)
CHANGED_HELPER = Diagnosis(
    "changed-helper",
    "Uses something that the given helpers lack",
    "The checks use the helpers as they were given. If you added this to them, move it into a file that you hand in.",
    _HOME_ONLY,
)
NOT_PERMITTED = Diagnosis(
    "not-permitted",
    "Reaches outside its folder",
    "During the checks, code may use only its own folder: no other files, programs or network.",
    _HOME_ONLY,
)
ENDLESS_LOOP = Diagnosis(
    "endless-loop",
    "An endless loop",
    "What should end the loop, and does that ever happen?",
)
ENDLESS_RECURSION = Diagnosis(
    "endless-recursion", "Endless recursion", "Something calls itself without end. What should make it stop?"
)
OUT_OF_MEMORY = Diagnosis(
    "out-of-memory", "Runs out of memory", "Something in it keeps growing. What should make that stop?"
)
FILLS_FOLDER = Diagnosis("fills-folder", "Writes too much", "Does a loop write to files? Take that out.")
TOO_MANY_THREADS = Diagnosis("too-many-threads", "Starts too many threads", "Does a loop start them without end?")
TOO_SLOW = Diagnosis(
    "too-slow",
    "Too slow in all",
    "Find what takes so long, perhaps in code outside your functions, which runs again for every check.",
    Flag("too slow in all", "It used up its time before the last checks ran. They may be right: read the code."),
)
WAITS = Diagnosis("waits", "Sleeps or waits", "Your code sleeps or waits for something. It has no need to.")
ASKS_FOR_INPUT = Diagnosis(
    "asks-for-input", "Waits for input", "Nobody is there to type an answer during the checks. Take input() out."
)
EXITS = Diagnosis("exits", "Ends the program", "Do not end the whole program from inside your code. Return instead.")
HARD_CRASH = Diagnosis(
    "hard-crash", "Crashes Python itself", "Very deep recursion or a low-level module such as ctypes can do this."
)
BAD_REPLY = Diagnosis(
    "bad-reply", "An unreadable answer", "Return plain, small values, and leave the program's open files alone."
)
