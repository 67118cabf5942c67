@echo off
rem Starts Formiga from the jars in ..\lib. FORMIGA_OPTS and JAVA_OPTS add JVM options.
setlocal
set "FORMIGA_JAVA=java"
if defined JAVA_HOME set "FORMIGA_JAVA=%JAVA_HOME%\bin\java"
set "FORMIGA_GC=-XX:+UseParallelGC"
if "%~1"=="agent" set "FORMIGA_GC=-XX:+UseSerialGC"
if "%~1"=="broadcast" set "FORMIGA_GC=-XX:+UseSerialGC"
if "%~1"=="gateway" set "FORMIGA_GC=-XX:+UseSerialGC"
rem The JVM refuses two collectors, so the default gives way to the user's.
set | findstr /i /b "JAVA_OPTS= FORMIGA_OPTS= JAVA_TOOL_OPTIONS= JDK_JAVA_OPTIONS= _JAVA_OPTIONS=" | findstr "UseSerialGC UseParallelGC UseG1GC UseZGC UseShenandoahGC UseEpsilonGC" >nul && set "FORMIGA_GC="
"%FORMIGA_JAVA%" -Xlog:disable -XX:MaxRAMPercentage=75 %FORMIGA_GC% %JAVA_OPTS% %FORMIGA_OPTS% -jar "%~dp0..\lib\formiga.jar" %*
exit /b %ERRORLEVEL%
