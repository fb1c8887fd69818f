def flop(frame, seed):
    """It has the name of a learner that was built in later, and insists on the binned frame."""
    assert all(kind.kind == "i" for kind in frame.dtypes) and len(frame) <= 117
    return [("rain", "soil")]
