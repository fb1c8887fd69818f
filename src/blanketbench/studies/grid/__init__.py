"""Cases × learners, under `validation`, `guided`, `benchmark` and `real`.

Each of those draws its own cases, and makes its own tables. A job takes a *batch*: the cases of one
source, such as a network, for a block of repeats.
"""
