// A dropped or picked zip or folder, as the one archive that the engine reads.

import { zipSync } from 'fflate'
import type { DragEvent } from 'react'
import { Refusal } from '../../protocol'

/** A folder is zipped in memory, so it is held to less than an archive is. */
const FOLDER_LIMIT_MB = 200

export type Upload = () => Promise<Blob>

async function pack(files: [path: string, file: File][]): Promise<Blob> {
  const [only] = files
  if (only && files.length === 1 && /\.(zip|tgz|tar|gz|skill)$/i.test(only[0])) return only[1]
  const wanted = files.filter(([path]) => !path.split('/').includes('.git'))
  if (wanted.reduce((sum, [, file]) => sum + file.size, 0) > FOLDER_LIMIT_MB * 2 ** 20) {
    throw Refusal.of(
      413,
      'limit',
      `That folder is over ${FOLDER_LIMIT_MB} MB. Zip it, or type its path.`,
      `该文件夹超过 ${FOLDER_LIMIT_MB} MB。请先压缩，或直接输入其路径。`,
    )
  }
  const entries = await Promise.all(
    wanted.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())] as const),
  )
  return new Blob([zipSync(Object.fromEntries(entries), { level: 0 })])
}

async function filesUnder(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile)
    return [[entry.fullPath.slice(1), await new Promise<File>((entry as FileSystemFileEntry).file.bind(entry))]]
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const files: [string, File][] = []
  // A folder is read a batch at a time, until one comes back empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader))
    if (batch.length === 0) return files
    files.push(...(await Promise.all(batch.filter(({ name }) => name !== '.git').map(filesUnder))).flat())
  }
}

export const picked =
  (files: File[]): Upload =>
  () =>
    pack(files.map((file) => [file.webkitRelativePath || file.name, file]))

/** Handlers for an element that takes dropped files, and keeps them from DSH's own composer. */
export function takeDrop(
  onDrop: (upload: Upload) => void,
): Record<'onDragEnter' | 'onDragOver' | 'onDrop', (event: DragEvent) => void> {
  function claim(event: DragEvent): boolean {
    const hasFiles = event.dataTransfer.types.includes('Files')
    if (hasFiles) event.preventDefault()
    if (hasFiles) event.stopPropagation()
    return hasFiles
  }
  return {
    onDragEnter: claim,
    onDragOver: claim,
    onDrop(event) {
      if (!claim(event)) return
      const entries = [...event.dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? [])
      onDrop(
        entries.length === 0
          ? picked([...event.dataTransfer.files])
          : async () => pack((await Promise.all(entries.map(filesUnder))).flat()),
      )
    },
  }
}
