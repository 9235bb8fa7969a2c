# Shrinks config/open.yaml to the pocket benchmark's LibriSpeech, rooms and noise. It downloads nothing.
#   ./run --configfile config/open.yaml benchmarks/pocket-open.yaml
name: pocket-open
title: The FFSVC 2020 systems on open data, in miniature
description: >-
  Under four hours of LibriSpeech, re-recorded in simulated rooms with generated noise. Enrolment is a phone at
  25 cm and the test is a four-channel array. The networks are far narrower than the published ones, and their
  features are normalised in level only.

corpora:
  librispeech: {root: ../shared/pocket/LibriSpeech, parts: [train-clean-100, test-clean]}
  pocket_rooms: {folder: ../shared/pocket/rooms}
  pocket_noises: {folder: ../shared/pocket/noise}

sets:
  rooms: {from: pocket_rooms, where: null}
  close: {where: {part: train-clean-100}, shards: 1}
  augmented: {augment: {noises: [{set: pocket_noises, snr: [0, 15]}]}, shards: 1}
  # About a third of the training speech.
  far: {where: {session: {max: 60000}}, rig: {rooms: 8}, shards: 1}
  # The pocket benchmark's dev and eval speakers. Each utterance is taken once, on the phone and on one array.
  dev:
    where:
      part: test-clean
      speaker: &dev_speakers
        [librispeech/61, librispeech/121, librispeech/237, librispeech/672, librispeech/908, librispeech/1089,
         librispeech/1284, librispeech/1580, librispeech/2094, librispeech/2300, librispeech/2830,
         librispeech/3729, librispeech/4446, librispeech/4970, librispeech/5105, librispeech/5683,
         librispeech/7021, librispeech/7176, librispeech/8230, librispeech/8555]
    rig: &rig {positions: 1, visits: 1, rooms: 8}
    shards: 1
  eval:
    where: {speaker: {not: *dev_speakers}}
    rig: *rig
    shards: 1

# As in pocket.yaml, whose dev lists chose this and the learning rate.
frontends:
  paper: {normalise: none}

systems:
  etdnn:
    network: {width: 0.1875}
    training: &training {steps: 1000, crop: [75, 125], learning_rate: [0.002, 0.0002]}
  resnet: {network: {width: 0.25, embedding: 128}, training: *training}
  tdresnet: {network: {width: 0.078125, embedding: 128}, training: *training}
  tdresnet_g: {network: {width: 0.078125, embedding: 128}, training: *training}

backends:
  plda: {lda: 64}
  adapted: {lda: 64}
