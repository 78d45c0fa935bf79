# Keep this project private, and store the contents of .grader-secret as the masked CI/CD variable
# GRADER_SECRET. Hidden mazes are not printed.
validate:
  image: python:3.13
  timeout: 30m
  script:
    - pip install -r requirements.txt
    - grader validate . --junit junit.xml
  artifacts:
    when: always
    reports:
      junit: junit.xml
