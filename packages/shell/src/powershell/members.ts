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
