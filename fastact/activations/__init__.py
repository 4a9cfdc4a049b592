"""The activations, one module to a family."""

from fastact.activations.bounded import *  # noqa: F403
from fastact.activations.gated import *  # noqa: F403
from fastact.activations.losses import *  # noqa: F403
from fastact.activations.nonlinear_below import *  # noqa: F403
from fastact.activations.norms import *  # noqa: F403
from fastact.activations.other import *  # noqa: F403
from fastact.activations.rectifier import *  # noqa: F403
from fastact.activations.rowwise import *  # noqa: F403
from fastact.activations.self_gated import *  # noqa: F403
from fastact.activations.shrinkage import *  # noqa: F403
from fastact.activations.unbounded_above import *  # noqa: F403
