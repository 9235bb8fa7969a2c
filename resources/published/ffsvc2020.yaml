# Published figures, not measured by farvox. EER is in per cent.
source: >-
  Zhang, Chen, Hsiao, Chan and Lu, NSYSU+CHT Speaker Verification System for Far-Field Speaker Verification
  Challenge 2020, Table 4
p_target: 0.01
# By trial list, then by score file. No back end is given for the eval figures.
figures:
  task1_dev:
    etdnn.plda: {min_dcf: 0.9286, eer: 11.94}
    etdnn.adapted: {min_dcf: 0.9231, eer: 11.82}
    resnet.plda: {min_dcf: 0.8755, eer: 11.21}
    resnet.adapted: {min_dcf: 0.8851, eer: 10.41}
    tdresnet.plda: {min_dcf: 0.8694, eer: 11.02}
    tdresnet.adapted: {min_dcf: 0.8740, eer: 10.23}
    tdresnet_g.plda: {min_dcf: 0.8374, eer: 11.59}
    tdresnet_g.adapted: {min_dcf: 0.8295, eer: 10.33}
  task2_dev:
    etdnn.plda: {min_dcf: 0.9503, eer: 12.86}
    etdnn.adapted: {min_dcf: 0.9479, eer: 12.43}
    resnet.plda: {min_dcf: 0.9131, eer: 12.47}
    resnet.adapted: {min_dcf: 0.9191, eer: 12.02}
    tdresnet.plda: {min_dcf: 0.9220, eer: 11.6}
    tdresnet.adapted: {min_dcf: 0.93, eer: 10.88}
    tdresnet_g.plda: {min_dcf: 0.8650, eer: 12.11}
    tdresnet_g.adapted: {min_dcf: 0.87, eer: 11.39}
  task1_eval:
    tdresnet: {min_dcf: 0.8566, eer: 11.45}
    tdresnet_g: {min_dcf: 0.8197, eer: 12.19}
    paper: {min_dcf: 0.7703, eer: 9.94}
  task2_eval:
    tdresnet: {min_dcf: 0.9132, eer: 11.36}
    tdresnet_g: {min_dcf: 0.8994, eer: 12.11}
    paper: {min_dcf: 0.8762, eer: 10.31}
