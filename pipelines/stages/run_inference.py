"""Beam's RunInference, imported without its optional model manager.

That module imports torch and SciPy, which costs every process seconds and hundreds of megabytes. Beam takes it
for missing here, and imports it later if a job asks for it.
"""

import sys

MODEL_MANAGER = "apache_beam.ml.inference.model_manager"

sys.modules.setdefault(MODEL_MANAGER, None)  # type: ignore[arg-type]
try:
    from apache_beam.ml.inference.base import ModelHandler, RunInference
finally:
    if sys.modules[MODEL_MANAGER] is None:
        del sys.modules[MODEL_MANAGER]

__all__ = ["ModelHandler", "RunInference"]
