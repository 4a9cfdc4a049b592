"""The activation object and its forms. The catalogue is in fastact.activations."""
