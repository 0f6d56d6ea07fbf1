"""Jobs: ``function(study, **params)`` in a process of its own, which outlives whoever started it.

A job keeps nothing but artifacts, so resuming it is running it again. Its state is a folder of
small files, which can be read while the database is busy.
"""

from protlens.jobs.control import cancel, clear, describe, hurry, resume, start
from protlens.jobs.state import EXPERIMENTS, PAGES, STUDIES, Job, Task, find, listing

__all__ = [
    "EXPERIMENTS",
    "PAGES",
    "STUDIES",
    "Job",
    "Task",
    "cancel",
    "clear",
    "describe",
    "find",
    "hurry",
    "listing",
    "resume",
    "start",
]
