kind: list
name: publisher_groups
label: Your publisher groups
meaning: Your own word on which publisher belongs to which group.
use: publisher_group
recognised_by: &group [Publisher group, Group]
columns:
  title: [Publisher, Imprint]
entries:
  - value: *group
