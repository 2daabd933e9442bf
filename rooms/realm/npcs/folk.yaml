# The Elder and the merchant only stand there. Each hero runs its own side of the talk, so any number can talk at once.
id: folk
states:
  idle:
