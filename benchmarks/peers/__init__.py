"""fastact against NumPy, SciPy, PyTorch, JAX and ONNX Runtime, target by target."""
