"""Everything that the grader knows about k-means. docs/checks.md says how to add to it.

tasks.py    the table of tasks, which everything else reads
public/     the checks: one pytest file for each task, and one function for each rule of the handout
hidden/     any checks that students must not see
cases/      the inputs that the checks generate
mistakes/   known mistakes, each with its hint and the test that recognises it
probes/     code that runs beside the student's, in the worker
verify.py   applies a rule to the many calls that calls.py runs and records
model.py    the right answers
"""
