"""The studies: each is a module here with a `SPEC`, a rule file and a section of the config.

Their *steps* go from files to files, one small function for each rule. A job reruns when any module
that its step imports changes, so a large study keeps steps with different needs in different files.
"""
