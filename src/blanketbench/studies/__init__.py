"""The studies: each is a package here with a `SPEC`, a rule file and a section of the config.

A rule's `step` names a function here, as `pipeline/runner.py` describes. A job starts again when
any module that its step imports changes, so steps with different needs are in different files.
"""
