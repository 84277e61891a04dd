"""An output as people see it: in a terminal, as an HTML page, and as the answer to "why is this missing?"."""

REPORT_NAME = "report.html"
