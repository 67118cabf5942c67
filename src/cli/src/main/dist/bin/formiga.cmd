@echo off
rem Starts Formiga from the jars in ..\lib. FORMIGA_OPTS and JAVA_OPTS add JVM options.
setlocal
set "FORMIGA_JAVA=java"
if defined JAVA_HOME set "FORMIGA_JAVA=%JAVA_HOME%\bin\java"
set "FORMIGA_GC=-XX:+UseParallelGC"
if "%~1"=="agent" set "FORMIGA_GC=-XX:+UseSerialGC"
if "%~1"=="broadcast" set "FORMIGA_GC=-XX:+UseSerialGC"
"%FORMIGA_JAVA%" -Xlog:disable -XX:MaxRAMPercentage=75 %FORMIGA_GC% %JAVA_OPTS% %FORMIGA_OPTS% -jar "%~dp0..\lib\formiga.jar" %*
exit /b %ERRORLEVEL%
