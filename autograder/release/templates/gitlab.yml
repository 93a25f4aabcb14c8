# On GitLab, this runs the public checks after every push. It hands nothing in, and its result is not your grade.
public checks:
  image: python:{{ python }}
  timeout: 10 minutes
  before_script:
    - python -m pip install --quiet -r requirements.txt
  script:
    # This fills the pipeline's Tests tab. check.py then prints the report, and decides whether the job passes.
    - python -m pytest --junitxml=report.xml > /dev/null || true
    - python check.py
  artifacts:
    when: always
    reports:
      junit: report.xml
