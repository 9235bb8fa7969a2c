# Chen, Wang and Qian, "Self-Supervised Learning Based Domain Adaptation for Robust Speaker Verification",
# ICASSP 2021, at full size. docs/ssda.md says how to run it.
# "Yours" marks what you must fill in, here or in a second file. "Ours" marks a choice that is not the paper's.
name: ssda
title: Adapting from VoxCeleb to CN-Celeb without labels
description: >-
  Six ways to train the r-vector, after Chen et al. (2021). The source, VoxCeleb2, has speaker labels. Those of the
  target, CN-Celeb1, are hidden from all systems but the two whose names say otherwise.

corpora:
  voxceleb2: {catalogue: voxceleb2, parts: [dev], root: null}  # Yours.
  voxceleb1: {catalogue: voxceleb1, label: VoxCeleb1, root: null}  # Yours.
  cnceleb1: {catalogue: cnceleb1}  # Downloaded, unless you give it a `root`.

sets:
  source: {from: voxceleb2, label: VoxCeleb2 dev}
  target_labelled:
    label: CN-Celeb1 dev, joined
    from: cnceleb1
    where: {split: dev}
    # Ours: only clips of one session are joined, and the 400 frames are counted before VAD.
    join: {seconds: 5, by: session, min_frames: 400}
  target: {from: target_labelled, labels: hidden}
  target_clustered: {from: target, cluster: {system: adapted_first_half}}
  target_eval: {from: cnceleb1, where: {split: [enroll, test]}, label: CN-Celeb1 eval}

# Each list is taken from your copy of its corpus, or else downloaded.
trials:
  cnceleb: {label: CN-Celeb, task: target, from: target_eval, corpus: cnceleb1, file: eval/lists/trials.lst}
  vox1_o: {label: Vox1-O, task: source, from: voxceleb1, corpus: voxceleb1, file: veri_test2.txt}
  vox1_e: {label: Vox1-E, task: source, from: voxceleb1, corpus: voxceleb1, file: list_test_all2.txt}
  vox1_h: {label: Vox1-H, task: source, from: voxceleb1, corpus: voxceleb1, file: list_test_hard2.txt}

frontends:
  paper: {bins: 40, pitch: false, normalise: mean, window: 300}

# Ours: every setting under `training`, and the scale of AAM-softmax. None has been tuned.
systems:
  # Supervised, on either domain.
  pretrain:
    label: Source (baseline)
    frontend: paper
    network: &r_vector {architecture: resnet34, embedding: 256}
    objectives: [&source {set: source, loss: aam_softmax, margin: 0.2, scale: 32}]
    # Two crops of 200 frames fit into 400 without overlap.
    training: {epochs: 10, batch: 128, crop: [200, 200], learning_rate: [0.001, 0.00005]}
  target_supervised:
    label: Target, with its labels
    frontend: paper
    network: *r_vector
    objectives: [&labelled {set: target_labelled, loss: aam_softmax, margin: 0.15, scale: 32}]
    training: &from_scratch {steps: 60000, batch: 128, crop: [200, 200], learning_rate: [0.001, 0.00005]}

  # Self-supervised on the target, from scratch.
  self_contrastive:
    label: Self-supervised, contrastive
    frontend: paper
    network: *r_vector
    objectives: [&contrastive {set: target, loss: contrastive, margin: 4}]
    training: *from_scratch
  self_triplet:
    label: Self-supervised, triplet
    frontend: paper
    network: *r_vector
    objectives: [&triplet {set: target, loss: triplet, margin: 4}]
    training: *from_scratch
  self_prototypical:
    label: Self-supervised, prototypical
    frontend: paper
    network: *r_vector
    objectives: [&prototypical {set: target, loss: prototypical, scale: 32, segments: 2}]
    training: *from_scratch
  self_ge2e:
    label: Self-supervised, GE2E
    frontend: paper
    network: *r_vector
    objectives: [&ge2e {set: target, loss: ge2e, scale: 32, segments: 2}]
    training: *from_scratch

  # Ours: the control. It takes the same further steps as the systems below, without any target audio.
  source:
    <<: &continued
      frontend: paper
      start: pretrain
      training: {steps: 20000, batch: 128, crop: [200, 200], learning_rate: [0.0002, 0.00005]}
    label: Source, trained further
    objectives: [*source]

  # SSDA: the contrastive loss alone.
  ssda_contrastive: {<<: *continued, label: "SSDA, contrastive", objectives: [*contrastive]}
  ssda_triplet: {<<: *continued, label: "SSDA, triplet", objectives: [*triplet]}
  ssda: {<<: *continued, label: "SSDA, prototypical", objectives: [*prototypical]}
  ssda_ge2e: {<<: *continued, label: "SSDA, GE2E", objectives: [*ge2e]}

  # SSDA-Joint: a source and a target batch in each step. The paper's lambda is the second `weight`, 1 by default.
  joint_contrastive: {<<: *continued, label: "SSDA-Joint, contrastive", objectives: [*source, *contrastive]}
  joint_triplet: {<<: *continued, label: "SSDA-Joint, triplet", objectives: [*source, *triplet]}
  ssda_joint: {<<: *continued, label: "SSDA-Joint, prototypical", objectives: [*source, *prototypical]}
  joint_ge2e: {<<: *continued, label: "SSDA-Joint, GE2E", objectives: [*source, *ge2e]}

  # The upper bound.
  supervised_joint: {<<: *continued, label: "Joint, with target labels", objectives: [*source, *labelled]}

  # Ours: SSDA-Joint for half of the steps, and then with the target's pseudo-speakers in place of the contrast.
  adapted_first_half:
    label: SSDA-Joint, before clustering
    frontend: paper
    start: pretrain
    objectives: [*source, *prototypical]
    training: {steps: 10000, batch: 128, crop: [200, 200], learning_rate: [0.0002, 0.0001]}
  adapted:
    label: SSDA-Joint and clustering
    frontend: paper
    start: adapted_first_half
    objectives: [*source, {<<: *labelled, set: target_clustered}]
    training: {steps: 10000, batch: 128, crop: [200, 200], learning_rate: [0.0001, 0.00005]}

backends:
  # Ours: the mean of each list's own domain is subtracted first. That needs no labels.
  cosine: {label: Cosine, scoring: cosine, fit: {source: source, target: target}}

tables:
  data: {caption: Data, data: {sets: [source, target_labelled, target_eval, voxceleb1]}}
  table2:
    caption: Supervised and self-supervised baselines
    results:
      trials: cnceleb
      rows: [pretrain, target_supervised, self_contrastive, self_triplet, self_prototypical, self_ge2e]
  table3:
    caption: SSDA and SSDA-Joint, by loss
    results:
      trials: cnceleb
      rows:
        - source
        - ssda_contrastive
        - ssda_triplet
        - ssda
        - ssda_ge2e
        - joint_contrastive
        - joint_triplet
        - ssda_joint
        - joint_ge2e
      published: ssda
  table4:
    caption: The source domain, before and after adaptation
    results: {trials: [vox1_o, vox1_e, vox1_h], rows: [source, ssda, ssda_joint, adapted]}
  table5:
    caption: SSDA-Joint beside supervised joint training
    results: {trials: cnceleb, rows: [source, ssda_joint, adapted, supervised_joint], published: ssda}

figures:
  det:
    det:
      scores: [pretrain.cosine, source.cosine, ssda.cosine, ssda_joint.cosine, adapted.cosine, supervised_joint.cosine]
  training:
    training: {systems: [pretrain, source, ssda, ssda_joint, adapted, supervised_joint]}
