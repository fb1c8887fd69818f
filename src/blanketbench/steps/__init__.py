"""Files to files: one small function for each workflow rule.

A job reruns when any module that its step imports changes, so steps with different needs live in
different modules.
"""
