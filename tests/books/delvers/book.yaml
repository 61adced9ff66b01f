title: Delvers
