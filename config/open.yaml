# The FFSVC 2020 study on data that anyone may download: LibriSpeech, re-recorded by the far-field rig.
# docs/ffsvc2020.md says how it was sized.
name: open
title: The FFSVC 2020 systems on open data
description: >-
  LibriSpeech, re-recorded in simulated rooms with generated noise. Enrolment is a phone at 25 cm and the test is
  a four-channel array. All trials are text-independent, and targets cross both chapters and visits.

corpora:
  librispeech: {catalogue: librispeech, parts: [train-clean-100, train-clean-360, dev-clean, test-clean]}
  rirs_noises: {catalogue: rirs_noises}
  musan: {catalogue: musan}

sets:
  rooms: {from: rirs_noises, where: {kind: response, room: [small, medium]}}
  noises: {from: musan, where: {kind: noise}}
  music: {from: musan, where: {kind: music}}

  close: {from: librispeech, where: {part: [train-clean-100, train-clean-360]}, label: LibriSpeech}
  augmented:
    label: LibriSpeech, reverberated and noisy
    from: close
    augment:
      rooms: rooms
      noises: [{set: noises, snr: [0, 15]}, {set: music, snr: [5, 15]}]
      noise_probability: 0.6
  # The in-domain data: each utterance once, on the phone and on one array.
  far: {from: librispeech, where: {part: train-clean-100}, rig: {positions: 1}, label: "LibriSpeech, far-field"}
  train: {from: [close, augmented, far], label: Networks and PLDA}

  # Each utterance in three visits, on the phone and on every array. No room or noise is shared with training.
  dev: {from: librispeech, where: {part: dev-clean}, rig: {visits: 3}}
  eval: {from: librispeech, where: {part: test-clean}, rig: {visits: 3}}
  dev_phone: {from: dev, where: {device: phone}}
  dev_array: {from: dev, where: {device: array}}
  eval_phone: {from: eval, where: {device: phone}}
  eval_array: {from: eval, where: {device: array}}

trials:
  dev:
    label: Dev
    generate:
      enrol: dev_phone
      test: dev_array
      <<: &rules {same: gender, targets_differ: [session, visit], targets: 20000, nontargets: 200000}
  eval:
    label: Eval
    generate: {enrol: eval_phone, test: eval_array, <<: *rules}

frontends:
  paper: {}

systems:
  etdnn:
    label: E-TDNN
    frontend: paper
    network: {architecture: etdnn}
    objectives: [{set: train, loss: softmax}]
    # About two passes over the training data. Training time is proportional to `steps`.
    training: &training {steps: 100000}
  resnet:
    label: ResNet
    frontend: paper
    network: {architecture: resnet}
    objectives: &objectives [{set: train, loss: am_softmax}]
    training: *training
  tdresnet:
    label: TDResNet
    frontend: paper
    network: {architecture: tdresnet}
    objectives: *objectives
    training: *training
  tdresnet_g:
    label: TDResNet-G
    frontend: paper
    network: {architecture: tdresnet, pooling: ghostvlad}
    objectives: *objectives
    training: *training

backends:
  plda: {label: PLDA, lda: 250, fit: train}
  adapted: {label: Adapted PLDA, lda: 250, fit: train, adapt: far}

fusions:
  paper:
    label: Fusion
    streams: [resnet.plda, resnet.adapted, tdresnet.plda, tdresnet.adapted, tdresnet_g.plda, tdresnet_g.adapted]
    fit: dev

tables:
  table1: {caption: The ResNet, architecture: {systems: resnet}}
  table2: {caption: The TDResNet, architecture: {systems: [tdresnet, tdresnet_g]}}
  table3: {caption: Training data, data: {sets: [close, far], within: train}}
  table4: {caption: Results, results: {}}
  table5:
    caption: Eval trials by test distance. Negative is behind the talker
    breakdown:
      trials: eval
      scores: &broken_down [tdresnet.adapted, paper]
      rows: {test: distance, label: Test distance (m), order: [1, -1.5, 3, 5]}
  table6:
    caption: Eval trials by test noise
    breakdown:
      trials: eval
      scores: *broken_down
      rows: {test: noise, label: Test noise, order: [quiet, fan, fan and TV]}
  table7:
    caption: Eval trials by speaking speed
    breakdown:
      trials: eval
      scores: tdresnet.adapted
      rows: {enrol: speed, order: &speeds [slow, normal, fast]}
      columns: {test: speed, order: *speeds}
      durations: true

figures:
  figure1: {caption: The fusion, fusion: {name: paper}}
  figure2: {caption: Dev embeddings by t-SNE, tsne: {systems: [tdresnet, tdresnet_g], set: dev}}
