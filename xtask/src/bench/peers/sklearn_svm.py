"""An RBF machine by scikit-learn, with a cache that holds the whole kernel matrix."""

import numpy as np
from sklearn.svm import SVC

from protocol import report, timed

train, test = np.load("train.npy"), np.load("test.npy")
positive = np.arange(len(train)) % 2 == 1
machine = SVC(C=1.0, gamma=1 / train.shape[1], tol=1e-3, cache_size=1000)
_, fitting = timed(lambda: machine.fit(train, positive))
values, scoring = timed(lambda: machine.decision_function(test))
report({"job": fitting + scoring, "scoring": scoring}, values)
