"""Classifiers of fastact and of scikit-learn, with the same network, dtype, seed and steps."""

import warnings
from functools import cache

import numpy as np
from sklearn import datasets, neural_network
from sklearn.exceptions import ConvergenceWarning

from fastact import estimators
from fastact.studies.grid.paper import TRAINING_ROWS, blobs

LIBRARIES = {"fastact": estimators, "scikit-learn": neural_network}
SETTINGS = {
    "2-64-64-4": {"hidden_layer_sizes": (64, 64), "batch_size": 32, "max_iter": 100},
    "digits": {"max_iter": 100},
    "784-256-256-10": {"hidden_layer_sizes": (256, 256), "max_iter": 3},
}


@cache
def samples(task, dtype):
    if task == "2-64-64-4":
        X, y = (array[:TRAINING_ROWS] for array in blobs())
    elif task == "digits":
        pixels, y = datasets.load_digits(return_X_y=True)
        X = pixels / 16
    else:
        X, y = datasets.make_blobs(5000, n_features=784, centers=10, cluster_std=30, random_state=0)
        X /= X.std()
    return X.astype(dtype), y


def fit(library, task, dtype):
    model = LIBRARIES[library].MLPClassifier(
        **SETTINGS[task], n_iter_no_change=np.inf, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(*samples(task, dtype))


fitted = cache(fit)
