packages:
  - packages/*
linkWorkspacePackages: true
# Pi supplies the peers at run time; the root's devDependencies supply them here.
autoInstallPeers: false
allowBuilds:
  "@google/genai": false
  esbuild: false
  protobufjs: false
  tree-sitter-bash: false
  tree-sitter-powershell: false
permissions:
  pi-subagents:
    skills: false
