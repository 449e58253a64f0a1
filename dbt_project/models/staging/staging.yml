models:
  - {name: stg_sheet, description: "One row per table in a file, with the position of each role's columns."}
  - {name: stg_row, description: "One row per row under a header, with the text of each role."}
