"""The child where there is no Linux sandbox: a fresh, unconfined interpreter for each run."""

import json
import os
from typing import NoReturn

from grader.inside import session, wire
from grader.inside.imports import Library


def main(standard: list[str], settings_json: str, folder: str) -> NoReturn:
    channel = wire.Channel(os.dup(0), os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    settings = json.loads(settings_json)
    library = Library(standard, settings["drivers"], settings["extras"], settings["entries"])
    library.close_off()
    session.serve(channel, library, lambda begin: folder)
