exercises:
- {kind: find-alpha, size: 6}
- {kind: dual-problem, marks: 10}
- kind: compute-b
  data: {points: [[0, 0], [2, 2], [3, 0]], labels: [-1, 1, 1]}
