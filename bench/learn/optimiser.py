"""Adam in the eigenbasis of each layer's gradient statistics (the SOAP method).

On networks this small it needs far fewer steps than Adam. All layers are padded into one batch, and `step`
stays on the device, so that it can be replayed from a CUDA graph.
"""

import torch
from torch import Tensor, nn


class Optimiser:
    def __init__(self, model: nn.Module) -> None:
        self.layers = [module for module in model.modules() if isinstance(module, nn.Linear)]
        device = self.layers[0].weight.device
        count = len(self.layers)
        rows = max(layer.out_features for layer in self.layers)
        columns = max(layer.in_features for layer in self.layers) + 1  # the last is the bias
        self.momentum = torch.zeros(count, rows, columns, device=device)
        self.squares = torch.zeros_like(self.momentum)
        self.statistics = [torch.zeros(count, size, size, device=device) for size in (rows, columns)]
        self.bases = [torch.eye(size, device=device).repeat(count, 1, 1) for size in (rows, columns)]
        self.typical_norm = torch.ones((), device=device)
        self.rate = torch.zeros((), device=device)

    def parts(self, batch: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Each parameter with its place in a padded batch."""
        weights = [
            (layer.weight, batch[i, : layer.out_features, : layer.in_features])
            for i, layer in enumerate(self.layers)
        ]
        return weights + [
            (layer.bias, batch[i, : layer.out_features, -1])
            for i, layer in enumerate(self.layers)
            if layer.bias is not None
        ]

    @torch.no_grad()
    def step(self) -> None:
        gradient = torch.zeros_like(self.momentum)
        for parameter, place in self.parts(gradient):
            assert parameter.grad is not None
            place.copy_(parameter.grad)
            parameter.grad = None
        # One glint can make a batch's gradient huge.
        gradient = gradient.nan_to_num(0, 0, 0)
        norm = gradient.norm()
        gradient /= torch.maximum(0.5 * norm, self.typical_norm)
        self.typical_norm.lerp_(torch.minimum(norm, 3 * self.typical_norm), 0.02)

        self.statistics[0].lerp_(gradient @ gradient.mT, 0.01)
        self.statistics[1].lerp_(gradient.mT @ gradient, 0.01)
        left, right = self.bases
        self.momentum.lerp_(gradient, 0.07)
        self.squares.lerp_((left.mT @ gradient @ right).square(), 0.02)
        change = (left.mT @ self.momentum @ right / (self.squares.sqrt() + 1e-6)).clamp(-1, 1)
        for parameter, place in self.parts(self.rate * (left @ change @ right.mT)):
            # The decay keeps activations in the range where 16 bits are precise.
            parameter.mul_(1 - 0.01 * self.rate).sub_(place)

    def refresh_bases(self) -> None:
        for statistics, basis in zip(self.statistics, self.bases):
            basis.copy_(torch.linalg.eigh(statistics.cpu().double())[1])
