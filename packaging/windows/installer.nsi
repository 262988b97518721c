; Installs for one user, with no administrator. windows_installer.py writes DEFINITIONS.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user

!include "${DEFINITIONS}"
!include LogicLib.nsh
!include MUI2.nsh

!define WINDOW "$INSTDIR\${NAME}.exe"
!define UNINSTALLER "$INSTDIR\Uninstall.exe"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\${COMMAND}"

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${LISTING}" InstallLocation
BrandingText "${NAME} ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

; Windows will not open a running program for writing.
!macro RequireClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close ${NAME} first." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

!macro DescribeKind KIND TITLE
  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "${TITLE}"
  WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open" FriendlyAppName "${NAME}"
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"${WINDOW}" "%1"'
!macroend

!macro OfferFor SUFFIX
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" BoundaryLab.File ""
!macroend

!macro WithdrawFrom SUFFIX
  DeleteRegValue HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" BoundaryLab.File
  DeleteRegKey /ifempty HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${SUFFIX}"
!macroend

!macro AnnounceAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section Install
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\${COMMAND}.exe"
  ${If} ${FileExists} "${UNINSTALLER}" ; An older version's libraries must not stay behind.
    ExecWait '"${UNINSTALLER}" /S _?=$INSTDIR'
  ${EndIf}

  SetOutPath "$INSTDIR"
  File /r "${APPLICATION}\*"
  WriteUninstaller "${UNINSTALLER}"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\${NAME}.lnk" "${WINDOW}"

  !insertmacro DescribeKind BoundaryLab.Project "${NAME} project"
  !insertmacro DescribeKind BoundaryLab.File "Table or model"
  WriteRegStr HKCU "${CLASSES}\${PROJECT_SUFFIX}" "" BoundaryLab.Project
  !insertmacro ForEachSuffix OfferFor
  !insertmacro AnnounceAssociations

  WriteRegStr HKCU "${LISTING}" DisplayName "${NAME}"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KIBIBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\${COMMAND}.exe"
  !insertmacro RemoveInstalledFiles
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"

  !insertmacro ForEachSuffix WithdrawFrom
  ReadRegStr $0 HKCU "${CLASSES}\${PROJECT_SUFFIX}" ""
  ${If} $0 == BoundaryLab.Project ; Another program may have claimed the suffix since.
    DeleteRegValue HKCU "${CLASSES}\${PROJECT_SUFFIX}" ""
    DeleteRegKey /ifempty HKCU "${CLASSES}\${PROJECT_SUFFIX}"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\BoundaryLab.Project"
  DeleteRegKey HKCU "${CLASSES}\BoundaryLab.File"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro AnnounceAssociations
SectionEnd
