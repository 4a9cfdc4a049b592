"""One training step of the CIFAR-10 network, in fastact and in PyTorch."""

import numpy as np

from fastact import nn
from fastact.studies.cnn.measuring import cifar_trainer

RNG = np.random.default_rng(0)
PIXELS = RNG.integers(256, size=(32, 32, 32, 3)).astype(np.float32) / 255
LABELS = RNG.integers(10, size=32)
STEPS = 10


def fastact_steps(activation):
    trainer = cifar_trainer(activation, seed=0)
    data, order = trainer.check(PIXELS, LABELS), np.tile(np.arange(32), STEPS)
    return lambda: trainer.run_epoch(data, order=order)


def torch_steps(activation):
    """The same network, from the same weights, with PyTorch's fastest optimiser."""
    import torch

    torch.set_num_threads(1)
    layers = [torch_layer(torch, it) for it in cifar_trainer(activation, seed=0).network.layers]
    model = torch.nn.Sequential(*layers).to(memory_format=torch.channels_last)
    optimizer = torch.optim.Adam(model.parameters(), eps=1e-7, fused=True)
    pixels, labels = torch.from_numpy(PIXELS).permute(0, 3, 1, 2), torch.from_numpy(LABELS)

    def steps():
        total = 0.0
        for _ in range(STEPS):
            optimizer.zero_grad()
            loss = torch.nn.functional.cross_entropy(model(pixels), labels)
            loss.backward()
            optimizer.step()
            total += loss.item()
        return total / STEPS

    return steps


def torch_layer(torch, layer):
    class Flatten(torch.nn.Module):
        def forward(self, images):
            return images.permute(0, 2, 3, 1).flatten(1)

    match layer:
        case nn.MaxPool2D():
            return torch.nn.MaxPool2d(layer.size)
        case nn.Flatten():
            return Flatten()
        case nn.Learnable():
            return torch.nn.PReLU(layer.parameters["alpha"].value.size)
        case nn.Fixed(name="relu"):
            return torch.nn.ReLU(inplace=True)
        case nn.Fixed():
            return torch.nn.LeakyReLU(layer.function.defaults["alpha"], inplace=True)
    weights = torch.from_numpy(layer.parameters["weights"].value)
    if isinstance(layer, nn.Conv2D):
        module, weights = (
            torch.nn.Conv2d(*weights.shape[2:], layer.size),
            weights.permute(3, 2, 0, 1),
        )
    else:
        module, weights = torch.nn.Linear(*weights.shape), weights.T
    module.load_state_dict({"weight": weights, "bias": torch.zeros(len(weights))})
    return module
