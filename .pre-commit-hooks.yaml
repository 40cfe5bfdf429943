- id: marktidy-format
  name: marktidy format
  description: Align tables and refresh tables of contents.
  entry: marktidy format
  language: python
  files: (?i)\.(md|markdown|mdx)$
  require_serial: true
- id: marktidy-check
  name: marktidy check
  description: Report dead links, stale tables of contents and leaked markup.
  entry: marktidy check
  language: python
  files: (?i)\.(md|markdown|mdx)$
  require_serial: true
- id: marktidy-check-new
  name: marktidy check --since HEAD
  description: Report only the findings that this commit brings, in any page.
  entry: marktidy check --tracked
  args: [--since, HEAD, .]
  language: python
  pass_filenames: false
  always_run: true
