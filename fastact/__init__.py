"""Fast, accurate neural-network activations for NumPy.

>>> import fastact as fa
>>> fa.relu([-1.0, 2.0])
array([0., 2.])

`fa.catalog` lists the activations, and `help(fa.gelu)` describes one.
"""

import typing

try:
    import fastact._core as _core  # noqa: F401
except ModuleNotFoundError as error:
    if error.name != "fastact._core":
        raise
    raise ImportError(
        f"fastact's kernels are not built in {__path__[0]}. To work in this checkout, run "
        "`pip install -e .` there; to use an installed fastact, start Python in another folder."
    ) from None

from fastact import _settings
from fastact._api.activation import Activation as Activation
from fastact._bridge import compiled as _compiled  # noqa: F401
from fastact._formulas import define as define
from fastact._interop import threadpoolctl as _threadpoolctl
from fastact._names import get as get
from fastact._settings import Info as Info
from fastact._settings import __version__ as __version__
from fastact._settings import get_include as get_include
from fastact._settings import get_num_threads as get_num_threads
from fastact._settings import info as info
from fastact._settings import set_num_threads as set_num_threads
from fastact.activations import *  # noqa: F403
from fastact.activations.lookup import catalog as catalog

# Type checkers follow the imports above, and cannot follow a computed list.
if not typing.TYPE_CHECKING:
    __all__ = ["Activation", "Info", "catalog", "define", "get", "get_include", "info"]
    __all__ += ["get_num_threads", "set_num_threads"]
    __all__ += [name for f in catalog.values() for name in (f.name, *f.aliases)]

    def __dir__():
        return [*__all__, "__version__"]


_settings.apply_environment()
_threadpoolctl.register()
