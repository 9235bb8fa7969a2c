# Published figures, not measured by farvox. EER and its change from the baseline's are in per cent.
# The other cells of the paper's tables were not at hand. Its trial list is an earlier one than today's.
source: >-
  Chen, Wang and Qian, Self-Supervised Learning Based Domain Adaptation for Robust Speaker Verification,
  ICASSP 2021, whose CN-Celeb list has 18,024 target and 3,586,776 non-target trials
# By trial list, then by score file.
figures:
  cnceleb:
    ssda_joint.cosine: {eer: 10.2, eer_change: -15.7}
    supervised_joint.cosine: {eer: 8.86}
