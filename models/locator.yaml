# An Ultralytics pose model, narrower than nano and of plain convolutions, which a CPU runs fastest.
# Keypoints: centre; long and short half-axis with doubled angle (cards, hands);
# top (indices, hands).
nc: 4
kpt_shape: [4, 2]
reg_max: 1
activation: nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]] # 4: stride 8
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]] # 6: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 2, Bottleneck, [128]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 6], 1, Concat, [1]]
  - [-1, 1, Conv, [96, 1, 1]]
  - [-1, 2, Bottleneck, [96]] # 12: stride 16
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Bottleneck, [64]] # 17: stride 8
  - [[17, 12], 1, Pose, [nc, kpt_shape]]
