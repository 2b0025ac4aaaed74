data_tests:
  - name: experiment_figures_agree
    description: >
      In `experiment_results`, no more people convert than entered, and an interval leaves out 0 exactly where the
      verdict is `better` or `worse`.
