@rem For PowerShell and cmd. Without this variable, a node.exe in the working folder would come before the PATH.
@setlocal
@set NoDefaultCurrentDirectoryInExePath=1
@node "%~dp0..\dist\cli.js" %*
