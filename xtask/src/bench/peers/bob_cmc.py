"""The CMC of a four-column score file, by Bob. Its imports are not timed."""

import bob.measure
from bob.bio.base.score import load

from protocol import report, timed

cmc, seconds = timed(lambda: bob.measure.cmc(load.cmc_four_column("scores.txt")))
report({"job": seconds}, cmc[:50])
