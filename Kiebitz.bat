@echo off
rem Double-click this on Windows to open the start page.
setlocal
set "PYTHON=py -3"
%PYTHON% -c "" >nul 2>&1 || set "PYTHON=python"
%PYTHON% -c "" >nul 2>&1 || goto missing
%PYTHON% "%~dp0run.py" %*
if not errorlevel 1 exit /b 0
goto failed

:missing
echo Kiebitz needs Python 3.13 from python.org.
echo Kiebitz braucht Python 3.13 von python.org.
echo Kiebitz heeft Python 3.13 van python.org nodig.

:failed
pause
exit /b 1
