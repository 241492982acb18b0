name: Publish a Stridewise report
description: Shows summary.md on the job's page, keeps the folder, and sends the SARIF to code scanning.
inputs:
  folder:
    description: What was given to --report
    required: true
  name:
    description: Names the artifact, and the category in code scanning
    required: true
  code-scanning:
    description: "'true' to upload the SARIF, which needs the permission security-events: write"
    default: 'false'
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.folder }}
      run: cat "$FOLDER/summary.md" >> "$GITHUB_STEP_SUMMARY"
    - uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}-report
        path: ${{ inputs.folder }}
        overwrite: true
    - if: inputs.code-scanning == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ inputs.folder }}/report.sarif
        category: stridewise-${{ inputs.name }}
