check:
  image: python:3.13
  timeout: 15m
  script:
    - pip install -r requirements.txt
    - grader check . . --out report --junit report/junit.xml
  artifacts:
    when: always
    paths: [report]
    reports:
      junit: report/junit.xml
