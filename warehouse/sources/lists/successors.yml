kind: list
name: successors
label: Your successors
meaning: Your own word on which journal continues as which.
use: successor
recognised_by: &successor [Continues as, Continued as, Successor, Successor id]
columns:
  title: [Journal id]
entries:
  - value: *successor
