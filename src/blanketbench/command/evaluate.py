"""`blanketbench evaluate`: the flags become the keywords of `evaluate`."""

import argparse
import logging
import signal
from inspect import unwrap

import blanketbench


def main(options: argparse.Namespace) -> None:
    log = logging.getLogger("blanketbench")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers stop too
    keywords = {key: value for key, value in vars(options).items() if value is not None}
    del keywords["command"]
    print(unwrap(blanketbench.evaluate)(**keywords))  # so that errors name flags
    print(f"\nReport: {options.out / 'report.html'}")
