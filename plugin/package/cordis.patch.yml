- insert:
    - id: skillhelm
      name: dsh-skillhelm
