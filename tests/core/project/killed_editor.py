"""Edits a project in child processes, kills each at a random moment, and checks what is left.

It forks, since starting Python 200 times would take most of a minute.
"""

import os
import random
import signal
import sys
import time

from thetamap.core.project import Place, Project, Step, edits, search
from thetamap.core.project.storage import sentences

PLACES = Place(0, 0), Place(1, 0)


def counter(project):
    """Each step writes the next number into two sentences, which must never differ."""
    with project.database.reading() as db:
        shown = [sentences.shown(db, place.sentence) for place in PLACES]
        logged = [sentences.edited(db, place.sentence)[0] for place in PLACES]
    (comment,) = {each.parses[0].predicates[0].comment for each in shown + logged}
    return int(comment or 0), shown


def edit_forever(path, acknowledge):
    while True:
        # Opening and closing are among the moments to be killed at.
        with Project.open(path) as project:
            number, shown = counter(project)
            for text in map(str, range(number + 1, number + 4)):
                both = [edits.comment(s, p, text).edits for s, p in zip(shown, PLACES, strict=True)]
                project.apply(Step(text, sum(both, ())))
                os.write(acknowledge, f"{text}\n".encode())


def main(path, kills):
    chance, found = random.Random(5), 0
    for _ in range(kills):
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                edit_forever(path, writer)
            finally:
                os._exit(1)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            first = pipe.readline()
            time.sleep(chance.uniform(0, 0.012))
            os.kill(child, signal.SIGKILL)
            assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
            acknowledged = int((first + pipe.read()).split()[-1])
        with Project.open(path) as project:
            found, _ = counter(project)
            assert found - acknowledged in (0, 1), (found, acknowledged)
            assert project.undo_text == str(found)
            assert len(search.find(project, f"comment:{found}")) == 2
    print(found)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
