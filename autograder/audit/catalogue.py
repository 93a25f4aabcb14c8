"""The samples of the lab that comes with the kit, for the demo and the tests."""

from autograder import lab_folder
from autograder.audit.samples import Samples

SAMPLES = Samples(lab_folder.read(None, ()))
BLOCKS, WRONG, RIGHT = SAMPLES.blocks, SAMPLES.wrong, SAMPLES.right
changed, combined, mixtures = SAMPLES.changed, SAMPLES.combined, SAMPLES.mixtures
