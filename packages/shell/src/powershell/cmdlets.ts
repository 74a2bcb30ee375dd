import type { Effect } from "../types.ts";

export interface Cmdlet {
  effect: Effect;
  /** Completes the reason that starts with the cmdlet's name. */
  does?: string;
  /** The only parameters that are proven, which may be abbreviated. Default: all of its own. */
  parameters?: string;
}

const read: Cmdlet = { effect: "read" };
const only = (parameters: string): Cmdlet => ({ effect: "read", parameters });
const write = (does: string): Cmdlet => ({ effect: "write", does });

export const CHANGES_LOCATION = "Set-Location cd sl chdir Push-Location pushd";
export const RESTORES_LOCATION = "Pop-Location popd";
export const FINDS_CODE = "Get-Command gcm Get-Module gmo";
export const FOR_EACH = "ForEach-Object foreach %";
export const WEB_REQUEST = "Invoke-WebRequest iwr Invoke-RestMethod irm";

// `compare` and `write` are left out: outside Windows they are programs, which write.
/** Each key is a cmdlet's name followed by its standard aliases, or several cmdlets that are judged alike. */
export const CMDLETS: Readonly<Record<string, Cmdlet>> = {
  "Get-ChildItem gci ls dir Get-Content gc cat type Get-Item gi Get-ItemProperty gp Get-ItemPropertyValue gpv": read,
  "Get-Location gl pwd Resolve-Path rvpa Convert-Path cvpa Split-Path Join-Path Test-Path Get-FileHash Get-Acl": read,
  "Select-String sls Select-Xml Select-Object select Where-Object where ? Sort-Object sort Group-Object group": read,
  "Measure-Object measure Compare-Object diff Get-Unique gu Get-Member gm Join-String": read,
  "Format-List fl Format-Table ft Format-Wide fw Format-Hex fhx Out-String Out-Null Out-Host oh": read,
  "Write-Output echo Write-Host Write-Warning Write-Error Write-Verbose Start-Sleep sleep": read,
  "ConvertFrom-Json ConvertTo-Json ConvertFrom-Csv ConvertTo-Csv Import-Csv ipcsv ConvertFrom-StringData Test-Json":
    read,
  "Get-Date Get-Command gcm Get-Alias gal Get-Variable gv Get-PSDrive gdr Get-Host Get-Culture Get-TimeZone": read,
  "Get-ComputerInfo Get-ExecutionPolicy Get-Uptime Get-PSProvider Get-History Get-AuthenticodeSignature": read,
  "Get-Random New-Guid New-TimeSpan ConvertTo-Html ConvertTo-Xml Import-PowerShellDataFile Set-StrictMode": read,
  "Get-NetTCPConnection": only("LocalAddress LocalPort RemoteAddress RemotePort State OwningProcess"),
  "Get-WinEvent": only("LogName ProviderName MaxEvents Oldest ListLog"),
  "Test-Connection Test-NetConnection tnc Resolve-DnsName": {
    effect: "network",
    does: "reaches another machine",
    parameters: "ComputerName TargetName Name Count Port Quiet Type",
  },
  "Get-Process gps ps": only("Name Id IncludeUserName Module FileVersionInfo"),
  "Get-Service gsv": only("Name DisplayName Include Exclude DependentServices RequiredServices"),
  "Get-Module gmo": only("Name ListAvailable All"),
  "Get-Help": only("Name Full Detailed Examples Parameter"),
  [CHANGES_LOCATION]: only("Path LiteralPath"),
  [RESTORES_LOCATION]: only(""),
  [FOR_EACH]: only("Begin Process End MemberName"),
  [WEB_REQUEST]: { effect: "network", does: "reads from the network", parameters: "Uri UseBasicParsing TimeoutSec" },
  "Set-Content Add-Content ac Clear-Content clc Out-File Tee-Object tee Export-Csv epcsv Export-Clixml":
    write("writes a file"),
  "New-Item ni md mkdir New-TemporaryFile Copy-Item cp copy cpi Compress-Archive Expand-Archive":
    write("creates files"),
  "Remove-Item rm ri del erase rd rmdir Clear-Item cli": write("deletes files"),
  "Move-Item mv move mi Rename-Item ren rni": write("moves files"),
  "Set-Item si Set-ItemProperty sp New-ItemProperty Remove-ItemProperty rp Set-Acl Unblock-File":
    write("changes an item"),
  "Stop-Process spps kill Start-Service Stop-Service Restart-Service Install-Module Start-Transcript":
    write("changes the system"),
};

const oneOf = (list: string) => {
  const names = new Set(list.toLowerCase().split(/\s+/));
  return (name: string) => names.has(name.toLowerCase());
};

/** The receiver's type is not known, so each name is harmless on every type. `Replace` is not: files have one. */
export const isHarmlessMethod = oneOf(`Trim TrimStart TrimEnd Split Join Substring ToLower ToUpper ToLowerInvariant
  ToUpperInvariant ToString ToCharArray StartsWith EndsWith Contains ContainsKey IndexOf LastIndexOf PadLeft PadRight
  Equals CompareTo GetType GetEnumerator IsNullOrEmpty IsNullOrWhiteSpace Round Floor Ceiling Abs Min Max AddDays AddHours
  AddMinutes AddMonths ToUniversalTime Match Matches IsMatch Escape Combine GetFileName GetFileNameWithoutExtension
  GetExtension GetDirectoryName GetFullPath GetRelativePath GetEnvironmentVariable Exists ReadAllText ReadAllLines
  ReadAllBytes ReadLines GetFiles GetDirectories EnumerateFiles GetTempPath GetFolderPath GetString GetBytes
  ToBase64String FromBase64String NewGuid Pow Sqrt SelectNodes SelectSingleNode GetAttribute Where`);

const isListedType = oneOf(`int long double decimal bool char string array datetime timespan version regex math xml
  pscustomobject ordered hashtable environment guid byte float Convert BitConverter Text.Encoding IO.Path IO.File
  IO.Directory`);

/** Converting a string to a type calls its constructor, and some constructors create files. */
export const isHarmlessType = (literal: string) => isListedType(literal.slice(1, -1).replace(/^System\./i, ""));

/** Names that ForEach-Object can be given. It calls the member if that is a method. */
export const isHarmlessMember = (name: string) => isHarmlessMethod(name) || isCommonProperty(name);

const isCommonProperty =
  oneOf(`Name FullName BaseName Extension DirectoryName Length Count Path Line LineNumber Filename
  Value Source Version Id LastWriteTime Groups Key Keys Values`);

/** A variable that is neither on a drive (`$env:PATH`) nor one of PowerShell's own settings, perhaps with a type. */
const PLAIN_VARIABLE = /^(\[[\w.]+\] ?)?\$(?!PS|ExecutionContext|Transcript)\w+$/i;

export const isAssignable = (text: string) => text.split(",").every((each) => PLAIN_VARIABLE.test(each.trim()));
