"""The readers' networks."""

import torch
from torch import nn
from torch.nn import functional

_BACKBONE = "timm/resnet18.a1_in1k"


def _levelled(pixels: torch.Tensor) -> torch.Tensor:
    """The brightest spot is taken for white paper, which cancels the lamp's colour."""
    white = functional.avg_pool2d(pixels, 4).amax((2, 3), keepdim=True)
    pixels = pixels / (white + 8)
    pixels = pixels - pixels.mean((1, 2, 3), keepdim=True)
    return pixels / (pixels.abs().mean((1, 2, 3), keepdim=True) + 0.03)


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _summary(width: int, cells: int) -> list[nn.Module]:
    """From a map of features to one vector, which keeps where each lies."""
    mixing = nn.Linear(48 * cells, 192, bias=False)
    return [_layer(width, 48, kernel=1), nn.Flatten(), mixing, nn.BatchNorm1d(192), nn.ReLU()]


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_layer(width, width), _layer(width, width))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + torch.as_tensor(self.body(features))


class Reader(nn.Module):
    def __init__(self, size: tuple[int, int], widths: tuple[int, ...], outputs: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for inputs, width in zip((3, *widths), widths, strict=False):
            layers.append(_layer(inputs, width, 5 if inputs == 3 else 3, stride=2))
            if width >= 32:
                layers.append(Residual(width))
        cells = size[0] * size[1] // 4 ** len(widths)
        self.body = nn.Sequential(*layers, *_summary(widths[-1], cells))
        self.head = nn.Linear(192, outputs)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(self.head(self.body(_levelled(pixels))))


class PretrainedReader(nn.Module):
    """The first three stages of a ResNet-18 that has learnt from photos."""

    def __init__(self, size: tuple[int, int], outputs: int) -> None:
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file
        from torchvision.models import resnet18

        super().__init__()
        resnet = resnet18()
        resnet.load_state_dict(load_file(hf_hub_download(_BACKBONE, "model.safetensors")))
        # It learnt from RGB, and gets BGR.
        resnet.conv1.weight.data = resnet.conv1.weight.data.flip(1)
        stem = resnet.conv1, resnet.bn1, resnet.relu, resnet.maxpool
        stages = resnet.layer1, resnet.layer2, resnet.layer3
        self.body = nn.Sequential(*stem, *stages, *_summary(256, size[0] * size[1] // 16**2))
        # Edges and colours are best left as photos taught them, and it saves 40% of the time.
        self.body[: len(stem) + 1].requires_grad_(False)
        self.head = nn.Linear(192, outputs)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(self.head(self.body(_levelled(pixels))))
